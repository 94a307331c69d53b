package plugin

import (
	"context"

	proto "github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// idle answers the calls in which a stand-in has nothing to do.
type idle struct{}

func (idle) ReadResource(
	_ context.Context, req *proto.ReadResourceRequest,
) (*proto.ReadResourceResponse, error) {
	return &proto.ReadResourceResponse{NewState: req.CurrentState, Private: req.Private}, nil
}

func (idle) GetMetadata(
	context.Context, *proto.GetMetadataRequest,
) (*proto.GetMetadataResponse, error) {
	return &proto.GetMetadataResponse{}, nil
}

func (idle) GetResourceIdentitySchemas(
	context.Context, *proto.GetResourceIdentitySchemasRequest,
) (*proto.GetResourceIdentitySchemasResponse, error) {
	return &proto.GetResourceIdentitySchemasResponse{}, nil
}

func (idle) ValidateProviderConfig(
	context.Context, *proto.ValidateProviderConfigRequest,
) (*proto.ValidateProviderConfigResponse, error) {
	return &proto.ValidateProviderConfigResponse{}, nil
}

func (idle) ValidateResourceConfig(
	context.Context, *proto.ValidateResourceConfigRequest,
) (*proto.ValidateResourceConfigResponse, error) {
	return &proto.ValidateResourceConfigResponse{}, nil
}

func (idle) UpgradeResourceIdentity(
	context.Context, *proto.UpgradeResourceIdentityRequest,
) (*proto.UpgradeResourceIdentityResponse, error) {
	return &proto.UpgradeResourceIdentityResponse{}, nil
}

func (idle) GenerateResourceConfig(
	context.Context, *proto.GenerateResourceConfigRequest,
) (*proto.GenerateResourceConfigResponse, error) {
	return &proto.GenerateResourceConfigResponse{}, nil
}

func (idle) ValidateDataResourceConfig(
	context.Context, *proto.ValidateDataResourceConfigRequest,
) (*proto.ValidateDataResourceConfigResponse, error) {
	return &proto.ValidateDataResourceConfigResponse{}, nil
}

func (idle) ValidateEphemeralResourceConfig(
	context.Context, *proto.ValidateEphemeralResourceConfigRequest,
) (*proto.ValidateEphemeralResourceConfigResponse, error) {
	return &proto.ValidateEphemeralResourceConfigResponse{}, nil
}

func (idle) RenewEphemeralResource(
	context.Context, *proto.RenewEphemeralResourceRequest,
) (*proto.RenewEphemeralResourceResponse, error) {
	return &proto.RenewEphemeralResourceResponse{}, nil
}

func (idle) CloseEphemeralResource(
	context.Context, *proto.CloseEphemeralResourceRequest,
) (*proto.CloseEphemeralResourceResponse, error) {
	return &proto.CloseEphemeralResourceResponse{}, nil
}
